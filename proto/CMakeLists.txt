# Generated headers are included as "proto/bydiv/v1/NAME.pb.h" and "...NAME.grpc.pb.h".
set(schemas benchmark export operator results types worker)

set(generated)
foreach(name IN LISTS schemas)
  set(schema ${CMAKE_CURRENT_SOURCE_DIR}/bydiv/v1/${name}.proto)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/bydiv/v1/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h ${stem}.grpc.pb.cc ${stem}.grpc.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} ${schema}
            --cpp_out=${PROJECT_BINARY_DIR} --grpc_out=${PROJECT_BINARY_DIR}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
    DEPENDS ${schema}
    VERBATIM)
  list(APPEND generated ${stem}.pb.cc ${stem}.grpc.pb.cc)
  # protoc gives the file-local names of every schema the same spelling.
  set_source_files_properties(${stem}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()

# For clients in other languages. They import each other as "proto/bydiv/v1/NAME.proto".
install(DIRECTORY bydiv DESTINATION share/bydiv/proto)

add_library(bydiv_proto_generated STATIC ${generated})
target_compile_options(bydiv_proto_generated PRIVATE -w)
target_include_directories(bydiv_proto_generated SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(bydiv_proto_generated PUBLIC gRPC::grpc++ protobuf::libprotobuf)

bydiv_library(bydiv_proto
  SOURCES convert.cpp
          convert_benchmark.cpp
          convert_proof.cpp
          convert_work.cpp
  PUBLIC bydiv_common bydiv_proto_generated)
