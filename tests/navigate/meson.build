ward_dep = declare_dependency(
  link_with: static_library('test-ward', 'ward.c', dependencies: [films_dep, stand_ins_dep]),
  dependencies: [films_dep, stand_ins_dep],
)

foreach name : ['evaluate', 'locate', 'measures']
  test(
    'navigate-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: ward_dep),
    depends: [cli, ffmpeg_module],
    env: video_test_env,
    protocol: 'tap',
    suite: 'navigate',
    timeout: 600,
  )
endforeach
