cmake_minimum_required(VERSION 3.16)
project(guest_book CXX)

find_package(agent-dock 0.1 REQUIRED)

add_executable(guest_book guest_book.cpp)
target_compile_features(guest_book PRIVATE cxx_std_17)
target_link_libraries(guest_book PRIVATE agent-dock::agent-dock)
