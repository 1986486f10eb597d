corrupt_sources = files('labelled.c', 'record.c')
