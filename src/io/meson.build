io_dependencies = [
  dependency('glib-2.0'),
  dependency('jansson'),
  dependency('zlib'),
  dependency('expat'),
  cc.find_library('readstat'),
]

# These two bring many more libraries, so they are loaded by name only for a file that needs them.
foreach macro, library : {'MW_LIBZIP': ['libzip', 'libzip.so'], 'MW_LIBMATIO': ['matio', 'libmatio.so']}
  found = dependency(library[0])
  headers = run_command('objdump', '-p', found.get_variable('libdir') / library[1], check: true)
  soname = headers.stdout().split('SONAME')[1].split()[0]
  io_dependencies += declare_dependency(
    compile_args: '-D@0@="@1@"'.format(macro, soname),
    dependencies: found.partial_dependency(compile_args: true, includes: true),
  )
endforeach

# Gumbo is linked in, with its assertions turned away from abort(): see read/pages/parse.c.
gumbo = custom_target(
  input: dependency('gumbo').get_variable('libdir') / 'libgumbo.a',
  output: 'libgumbo-private.a',
  command: ['objcopy', '--redefine-sym=__assert_fail=abandon_page', '@INPUT@', '@OUTPUT@'],
)
io_dependencies += declare_dependency(link_with: gumbo)
