io_dependencies = [dependency('expat'), dependency('glib-2.0'), dependency('jansson'), dependency('zlib')]
