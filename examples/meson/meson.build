# meson setup build && meson compile -C build && build/sum
#
# This builds one library with llspec, and the rest with any compiler. To build everything with
# llspec, write an ordinary meson.build and run `CC="llspec cc" meson setup build`.
project('sum', 'c', default_options: ['warning_level=2'])

kernel = custom_target(
  input: 'kernel.c',
  output: ['libkernel.a', 'kernel.h'],
  depfile: 'kernel.d',
  command: [
    find_program('llspec'), '@INPUT@', '--lanes', '1,4,8,16',
    '--emit', 'lib,header', '-o', '@OUTDIR@', '--depfile', '@DEPFILE@',
  ],
)

executable('sum', 'main.c', kernel[1], link_with: kernel[0])
