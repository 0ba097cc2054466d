// The handlers of the services in proto/, which has their contracts. They keep references to the
// arguments.
#pragma once

namespace bydiv {

struct Lane;
class Scheduler;
struct ServiceTable;
class Store;

void add_worker_service(ServiceTable& table, Lane& lane, Scheduler& scheduler);
void add_operator_service(ServiceTable& table, Lane& lane, Scheduler& scheduler);
void add_result_service(ServiceTable& table, Lane& lane, Scheduler& scheduler);
void add_export_service(ServiceTable& table, Lane& lane, Scheduler& scheduler);
void add_benchmark_service(ServiceTable& table, Lane& lane, Store& store);

}  // namespace bydiv
