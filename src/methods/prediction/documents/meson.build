# LIBLINEAR and LIBSVM are linked in, with their calls to the system renamed: see shelter.c.
foreach name : ['liblinear', 'libsvm']
  archive = run_command(cc.cmd_array(), '-print-file-name=@0@.a'.format(name), check: true)
  sheltered = custom_target(
    input: [archive.stdout().strip(), 'shelter.txt'],
    output: name + '-private.a',
    command: ['objcopy', '--redefine-syms=@INPUT1@', '@INPUT0@', '@OUTPUT@'],
  )
  core_dependencies += declare_dependency(link_with: sheltered)
endforeach
