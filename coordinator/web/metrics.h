#pragma once

#include <string>

namespace bydiv {
namespace v1 {
class GetOverviewResponse;
}

// Prometheus's text format. docs/status-page.md lists the metrics, whose names are a contract.
[[nodiscard]] std::string prometheus_text(const v1::GetOverviewResponse& overview);

}  // namespace bydiv
