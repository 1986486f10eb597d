footage_sources = files(
  'footage.c',
  'frame-plan.c',
  'frame-source.c',
  'listed.c',
  'phases.c',
  'selection.c',
)
