distortion_sources = files(
  'distortion-job.c',
  'findings.c',
  'judge-features.c',
  'judge-parts.c',
  'judge-segmenter.c',
  'judge.c',
  'maps.c',
  'regions.c',
  'score-file.c',
  'score-writer.c',
  'scores.c',
)
