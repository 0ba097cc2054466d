#include "coordinator/service/call_status.h"

#include <spdlog/spdlog.h>

#include "coordinator/store/store.h"

namespace bydiv {

grpc::Status answer(const std::function<void()>& body) {
  // The message travels as metadata, of which a client takes 8 KiB, and a byte may swell to three.
  constexpr size_t kMaxBytes = 2000;
  const auto failure = [](grpc::StatusCode code, const std::exception& error) {
    return grpc::Status(code, std::string(error.what()).substr(0, kMaxBytes));
  };
  try {
    body();
    return grpc::Status::OK;
  } catch (const NotFound& error) {
    return failure(grpc::NOT_FOUND, error);
  } catch (const InputError& error) {
    return failure(grpc::INVALID_ARGUMENT, error);
  } catch (const Refused& error) {
    return failure(grpc::FAILED_PRECONDITION, error);
  } catch (const StorageError& error) {
    return failure(grpc::UNAVAILABLE, error);
  } catch (const std::exception& error) {
    spdlog::error("a call failed: {}", error.what());
    return failure(grpc::INTERNAL, error);
  }
}

}  // namespace bydiv
