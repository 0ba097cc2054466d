// The faults that callers tell apart. Anything else is a plain std::exception.
#pragma once

#include <stdexcept>

namespace bydiv {

// What a user or a client supplied is wrong: exit status 2, or gRPC's INVALID_ARGUMENT.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A device is missing, faulted or computed a wrong value. Nothing from that call counts as
// searched.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A device computed a value that the host has shown to be wrong. Its earlier work is in doubt too.
class Miscomputed : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace bydiv
