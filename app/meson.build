subdir('datasets')
subdir('project')
subdir('video')

# Run folders speak of settings and losses, so unlike the rest of a project they need the engine.
run_sources = files(
  'project/digest.c',
  'project/document.c',
  'project/kept.c',
  'project/objects.c',
  'project/run-checkpoints.c',
  'project/run-curves.c',
  'project/run-frames.c',
  'project/run-imported.c',
  'project/run-monitor.c',
  'project/run-previews.c',
  'project/run-pushes.c',
  'project/run-record.c',
  'project/run-steps.c',
  'project/run-tree.c',
  'project/run-watch.c',
  'project/run.c',
  'project/staging.c',
  'project/thinning.c',
)
subdir('annotate')
subdir('distortion')
subdir('evaluate')
subdir('export')
subdir('pretrained')
subdir('queue')
subdir('review')
subdir('segment')
subdir('jobs')
subdir('cli')
