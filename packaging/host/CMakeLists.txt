# A user's project, which packaging/check builds against each archive.
cmake_minimum_required(VERSION 3.10)
project(match C)

find_package(pixlane ${VERSION} EXACT REQUIRED)
add_executable(match match.c)
target_link_libraries(match pixlane::pixlane)
