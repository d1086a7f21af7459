# cmake -G Ninja -B build -Dllspec_DIR="$(llspec runtime cmake)" && ninja -C build && build/brighten
cmake_minimum_required(VERSION 3.20)
project(brighten C)

find_package(llspec REQUIRED)

# SPLIT is optional. It lets Ninja build the variants side by side.
llspec_add_library(pixels src/pixels.c src/curve.c LANES 1 4 8 16 SPLIT x1 x4 x8 x16)
target_include_directories(pixels PRIVATE include)
target_compile_definitions(pixels PRIVATE WHITE=255)

add_executable(brighten src/main.c)
target_link_libraries(brighten PRIVATE pixels)
