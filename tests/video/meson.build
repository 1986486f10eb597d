ffmpeg = find_program('ffmpeg')
video_test_env = app_test_env
video_test_env.set('FFMPEG', ffmpeg.full_path())

films_dep = declare_dependency(
  link_with: static_library('test-films', 'films.c', dependencies: app_driver_dep),
  dependencies: [app_driver_dep, test_samples_dep],
)

foreach name : ['backdrop', 'cutting', 'decoding', 'pictures', 'translating']
  test(
    'video-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: films_dep),
    depends: [cli, ffmpeg_module],
    env: video_test_env,
    protocol: 'tap',
    suite: 'video',
    timeout: 300,
  )
endforeach
