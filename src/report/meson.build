report_generated = [
  custom_target(
    'report-template',
    input: ['bundle.py', 'vendor.py', '../../package-lock.json'],
    output: 'template.c',
    depfile: 'template.d',
    command: [find_program('python3'), '-B', '@INPUT0@', '@OUTPUT@', '@DEPFILE@'],
  ),
]
