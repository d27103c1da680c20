core_dependencies += dependency('qhull_r')
