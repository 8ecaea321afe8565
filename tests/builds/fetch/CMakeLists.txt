cmake_minimum_required(VERSION 3.21)
project(application LANGUAGES C)

include(FetchContent)
set(FORESHORE_SETS dctidh2048p194)
set(FORESHORE_BACKENDS ref)
FetchContent_Declare(foreshore SOURCE_DIR ${CHECKOUT})
FetchContent_MakeAvailable(foreshore)

add_executable(survey ../survey.c)
target_link_libraries(survey PRIVATE foreshore::static)
