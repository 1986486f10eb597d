import('i18n').gettext('verisim', preset: 'glib')
