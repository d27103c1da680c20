manual_pages = ['manyway.1']
manual_folders = [get_option('mandir') / 'man1']
foreach name : method_folders.keys()
  manual_pages += 'manyway-@0@.1'.format(name.replace('_', '-'))
  manual_folders += manual_folders[0]
endforeach

custom_target(
  'shell-help',
  output: manual_pages + 'manyway',
  command: [generate, 'shell', command, '@OUTDIR@'],
  kwargs: generator_settings,
  install: true,
  install_dir: manual_folders + [get_option('datadir') / 'bash-completion/completions'],
)
