navigate_sources = files(
  'anatomy.c',
  'atlas.c',
  'depth-job.c',
  'depth-net.c',
  'locate.c',
  'sight.c',
  'track.c',
  'view.c',
)
