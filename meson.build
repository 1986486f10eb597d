project(
  'verisim',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>= 1.1',
  default_options: ['c_std=c17', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="verisim"',
  '-DVS_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_76',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_76',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

root_include = include_directories('.')
glib_dep = dependency('glib-2.0', version: '>= 2.76', include_type: 'system')
math_dep = cc.find_library('m')

subdir('engine')
subdir('app')
subdir('ui')
subdir('po')
subdir('tests')
