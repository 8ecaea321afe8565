# The extension module. scikit-build-core drives this file from ../pyproject.toml.
cmake_minimum_required(VERSION 3.26)
project(foreshore_python LANGUAGES C)

# Free-threaded Python has no stable ABI, and there scikit-build-core names none.
if(SKBUILD_SABI_COMPONENT)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)
    set(abi USE_SABI 3.10)
else()
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
endif()
add_subdirectory(.. library EXCLUDE_FROM_ALL)

python_add_library(_native MODULE ${abi} WITH_SOABI native.c)
target_link_libraries(_native PRIVATE foreshore::static)
set_target_properties(_native PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
install(TARGETS _native DESTINATION foreshore COMPONENT python)
