# The module holds both libraries whole, so that a wheel needs none of ours beside it.
python = import('python').find_installation(pure: false)
python.extension_module(
  '_core',
  'native/module.c',
  'native/texts.c',
  'native/to_c.c',
  'native/to_python.c',
  objects: [
    libmanyway.extract_all_objects(recursive: false),
    libmanyway_io.extract_all_objects(recursive: false),
  ],
  include_directories: includes,
  link_whole: kernels,
  link_with: front_library,
  dependencies: [python.dependency(), core_dependencies, private_libraries, io_dependencies],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'native/exports.map', build_id],
  subdir: 'manyway',
  install: true,
)

package_files = []
foreach file : run_command(list, 'python/manyway/*.py*', 'python/manyway/py.typed', check: true).stdout().split()
  package_files += files(root / file)
endforeach
python.install_sources(package_files, subdir: 'manyway')
install_subdir(root / 'examples', install_dir: python.get_install_dir() / 'manyway')

custom_target(
  'python-functions',
  output: ['methods.py', 'methods.pyi'],
  command: [generate, 'python', command, '@OUTDIR@'],
  kwargs: generator_settings,
  install: true,
  install_dir: python.get_install_dir() / 'manyway',
)
