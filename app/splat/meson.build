splat_app_sources = files(
  'learn.c',
  'options.c',
  'pseudo-labels.c',
  'stretch-model.c',
  'stretches.c',
  'views.c',
)
