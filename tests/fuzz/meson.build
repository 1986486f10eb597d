# A target is NAME.c, with its seeds and findings in inputs/NAME. `run` fuzzes one.
fuzz_targets = {
  'depth': media_dep,
  'lens': datasets_dep,
  'pickle': media_dep,
  'polygons': datasets_dep,
  'poses': datasets_dep,
  'review': app_dep,
  'safetensors': media_dep,
  'tiff': media_dep,
  'video-lists': app_dep,
}

fuzz_driver = static_library('fuzz-driver', 'driver.c', dependencies: base_dep)
foreach name, parser : fuzz_targets
  test(
    'fuzz-' + name,
    executable('replay-' + name, name + '.c', 'replay.c', link_with: fuzz_driver, dependencies: parser),
    args: meson.current_source_dir() / 'inputs' / name,
    env: test_env,
    protocol: 'tap',
    suite: 'fuzz',
  )
  if cc.get_id() == 'clang'
    executable(
      'fuzz-' + name,
      name + '.c',
      link_whole: fuzz_driver,
      link_args: '-fsanitize=fuzzer',
      dependencies: parser,
      build_by_default: false,
    )
  endif
endforeach
