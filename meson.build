project(
  'manyway',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2', 'libdir=lib'],
)

cc = meson.get_compiler('c')
fs = import('fs')
root = meson.current_source_dir()
includes = include_directories('include', 'src')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DMW_VERSION="@0@"'.format(meson.project_version()),
  '-fno-math-errno',
  '-fno-semantic-interposition',
  '-Wshadow',
  '-Wvla',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Sources are found by pattern, so that a new method needs no line here.
list = [find_program('python3'), '-B', files('tools/list_sources.py')]
not_tests = ['!*/tests/*', '!*/fuzz/*']
exports = '-Wl,--version-script=' + root / 'src/exports.map'
build_id = '-Wl,--build-id' # for src/numeric/identity.c

# A wheel holds the Python package alone.
installs_c = not get_option('python')
meson.add_dist_script('tools/ship_chart_libraries.sh')

# libmanyway

blas_dir = get_option('blas_dir')
blas_includes = []
if blas_dir == ''
  multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: true).stdout().strip()
  blas_dir = '/usr/lib' / multiarch / 'openblas-serial'
  blas_includes = ['-isystem', '/usr/include' / multiarch / 'openblas-serial']
endif

# Static and hidden: see src/numeric/private_libraries.c.
private_libraries = declare_dependency(
  compile_args: blas_includes,
  dependencies: [
    cc.find_library('gsl', static: true),
    cc.find_library('stdc++', static: true), # for src/core/number_text.c
    cc.find_library('openblas', dirs: blas_dir, static: true),
  ],
  link_args: [
    '-l:libgfortran.so.5',
    '-Wl,--exclude-libs=libgsl.a:libopenblas.a',
    '-Wl,--wrap=blas_memory_alloc,--wrap=blas_memory_free',
  ],
)
libm = cc.find_library('m')
threads = dependency('threads')
core_dependencies = [libm, threads, dependency('libutf8proc'), dependency('nlopt')]

# A method that needs another library adds it to `core_dependencies` in a meson.build of its own.
foreach extra : run_command(list, 'src/methods/*/*/meson.build', check: true).stdout().split()
  subdir(fs.parent(extra))
endforeach

method_folders = {}
foreach descriptor : run_command(list, 'src/methods/*/*/method.c', check: true).stdout().split()
  method_folders += {fs.name(fs.parent(descriptor)): fs.parent(descriptor)}
endforeach
registry_entries = []
method_headers = []
foreach name : method_folders.keys()
  registry_entries += 'apply(@0@)'.format(name)
  method_headers += method_folders[name] / name + '.h'
endforeach
registry = configure_file(
  input: 'src/methods/registry.c.in',
  output: 'registry.c',
  configuration: {'methods': ' '.join(registry_entries)},
)

kernel_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  avx512 = ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq', '-mavx512vpopcntdq']
  kernel_sets += {
    'avx2': avx2 + '-DMW_BUILD_AVX2',
    'avx512': avx2 + avx512 + ['-mprefer-vector-width=512', '-DMW_BUILD_AVX512'],
  }
endif
kernel_sources = run_command(list, 'src/**/*.kernel.c', check: true).stdout().split()
kernels = []
foreach name, flags : kernel_sets
  kernels += static_library(
    'kernels-' + name,
    kernel_sources,
    c_args: flags + ['-ffp-contract=fast', '-fno-trapping-math'],
    include_directories: includes,
    dependencies: core_dependencies,
    pic: true,
  )
endforeach

library_sources = run_command(
  list, 'src/core/**/*.c', 'src/numeric/**/*.c', 'src/methods/**/*.c', '!*.kernel.c', not_tests,
  check: true,
).stdout().split()
libmanyway = shared_library(
  'manyway',
  library_sources,
  registry,
  include_directories: includes,
  dependencies: core_dependencies + private_libraries,
  link_whole: kernels,
  link_args: [exports, '-Wl,-Bsymbolic-functions', build_id],
  soversion: 0,
  install: installs_c,
)

# libmanyway-io

subdir('src/io') # sets io_dependencies
subdir('src/report') # sets report_generated
libmanyway_io = shared_library(
  'manyway-io',
  run_command(list, 'src/io/**/*.c', 'src/report/**/*.c', not_tests, check: true).stdout().split(),
  report_generated,
  include_directories: includes,
  dependencies: io_dependencies + libm,
  link_with: libmanyway,
  link_args: [exports, '-Wl,-Bsymbolic-functions'],
  soversion: 0,
  install: installs_c,
  install_rpath: '$ORIGIN',
)

manyway = declare_dependency(
  include_directories: includes,
  link_with: [libmanyway, libmanyway_io],
  dependencies: [libm, threads],
)

# The fronts

front_library = static_library(
  'front',
  run_command(list, 'src/front/*.c', check: true).stdout().split(),
  include_directories: includes,
  dependencies: io_dependencies,
  pic: true,
)
front = declare_dependency(link_with: front_library, dependencies: [manyway, io_dependencies])

example_files = custom_target(
  'example-files',
  input: 'tools/embed_examples.py',
  output: 'example_files.c',
  depfile: 'example_files.d',
  command: [find_program('python3'), '-B', '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
)
command_library = static_library(
  'command',
  example_files,
  run_command(list, 'cli/*.c', 'cli/suggest/*.c', '!cli/main.c', check: true).stdout().split(),
  dependencies: front,
)
command_settings = {
  'link_with': command_library,
  'install': installs_c,
  'install_rpath': '$ORIGIN/../' + get_option('libdir'),
}
command = executable('manyway', 'cli/main.c', dependencies: front, kwargs: command_settings)

mpi = dependency('ompi-c', required: get_option('mpi'))
if mpi.found()
  executable(
    'manyway-mpi',
    run_command(list, 'cli/mpi/*.c', check: true).stdout().split(),
    dependencies: [front, mpi],
    kwargs: command_settings,
  )
endif

# Functions, help pages and completion follow from the descriptors, which the command lists.
generate = [find_program('python3'), '-B', '-m', 'tools.generate']
generator_settings = {
  'env': {'PYTHONPATH': root},
  'depend_files': files(run_command(list, 'tools/generate/*.py', check: true).stdout().split()),
}

if installs_c
  subdir('tools/generate')
  install_subdir('include/manyway', install_dir: get_option('includedir'))
  install_headers(method_headers, subdir: 'manyway')
  import('pkgconfig').generate(
    name: 'manyway',
    description: 'Structure in multiway, relational and categorical data',
    libraries: ['-L${libdir}', '-Wl,-rpath,${libdir}', '-lmanyway-io', '-lmanyway'],
  )
else
  subdir('python')
endif

# R builds its own bindings. This target lets the linters see them.
if get_option('r')
  static_library(
    'r-bindings',
    run_command(list, 'r/src/*.c', check: true).stdout().split(),
    dependencies: [front, dependency('libR', include_type: 'system')],
  )
endif

# Each test_NAME.c is a program, which also gets the other C files of its folder. conftest.py builds
# and runs them.

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  test_dependencies = [front, cmocka, dependency('gsl')]
  support = run_command(list, 'src/**/tests/*.c', 'tests/**/*.c', '!*/test_*', check: true)
  foreach source : run_command(list, 'src/**/test_*.c', 'tests/**/test_*.c', check: true).stdout().split()
    sources = [source]
    foreach other : support.stdout().split()
      sources += fs.parent(other) == fs.parent(source) ? other : []
    endforeach
    name = 'test-' + source.replace('tests/', '').replace('test_', '').replace('.c', '').replace('/', '-')
    executable(
      name,
      sources,
      link_with: command_library,
      dependencies: test_dependencies,
      build_by_default: false,
    )
  endforeach
endif

# For `./run bench --sweep`. The R package's copy of the core has no such file.

foreach source : run_command(list, 'bench/sweep/*.c', check: true).stdout().split()
  executable(fs.stem(source).replace('_', '-'), source, dependencies: front, build_by_default: false)
endforeach

# For src/io/fuzz/fuzz.sh.

if cc.get_id() == 'clang'
  sanitizers = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
  fuzzed = ['src/core/*.c', 'src/io/read/**/*.c', 'src/io/fuzz/*.c', '!*/tests/*']
  executable(
    'fuzzer',
    'src/io/fuzz/tests/targets.c',
    run_command(list, fuzzed, check: true).stdout().split(),
    c_args: sanitizers,
    link_args: sanitizers,
    include_directories: includes,
    dependencies: core_dependencies + io_dependencies,
    build_by_default: false,
  )
endif
