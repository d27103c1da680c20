io_dependencies = [dependency('glib-2.0'), dependency('jansson'), dependency('zlib')]
