segment_sources = files('learn.c', 'lessons.c', 'segment.c', 'shelf.c', 'stored.c')
