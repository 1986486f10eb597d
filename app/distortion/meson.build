distortion_sources = files(
  'distortion-job.c',
  'findings.c',
  'maps.c',
  'regions.c',
  'score-file.c',
  'score-writer.c',
  'scores.c',
)
