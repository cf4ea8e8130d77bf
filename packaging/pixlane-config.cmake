# find_package(pixlane) defines the target pixlane::pixlane.
if(NOT TARGET pixlane::pixlane)
  get_filename_component(_pixlane_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(pixlane::pixlane SHARED IMPORTED)
  set_target_properties(pixlane::pixlane PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_pixlane_prefix}/include")
  if(WIN32)
    set_target_properties(pixlane::pixlane PROPERTIES
      IMPORTED_LOCATION "${_pixlane_prefix}/bin/pixlane.dll"
      IMPORTED_IMPLIB "${_pixlane_prefix}/lib/pixlane.lib")
  else()
    set_target_properties(pixlane::pixlane PROPERTIES
      IMPORTED_LOCATION "${_pixlane_prefix}/lib/libpixlane.so"
      IMPORTED_SONAME libpixlane.so)
  endif()
  unset(_pixlane_prefix)
endif()
