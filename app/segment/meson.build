segment_sources = files('learn.c', 'lessons.c', 'segment.c', 'stored.c')
