splat_sources = files(
  'densify.c',
  'fitter.c',
  'gaussians.c',
  'losses.c',
  'ply.c',
  'rectify.c',
  'restyler.c',
  'seed.c',
  'stage.c',
)
