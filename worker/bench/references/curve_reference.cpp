#include "worker/bench/references/curve_reference.h"

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

#include <memory>
#include <stdexcept>

namespace bydiv::bench {
namespace {

template <class T>
T checked(T result) {
  if (!result) throw std::runtime_error("OpenSSL failed to compute a point of secp256k1");
  return result;
}

template <class T>
auto owned(T* handle, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(checked(handle), release);
}

class Curve {
 public:
  using Handle = std::unique_ptr<EC_POINT, void (*)(EC_POINT*)>;

  [[nodiscard]] Handle multiple_of_generator(u64 multiple) const {
    const auto scalar = owned(BN_new(), BN_free);
    checked(BN_set_word(scalar.get(), multiple));
    Handle point = new_point();
    checked(EC_POINT_mul(group_.get(), point.get(), scalar.get(), nullptr, nullptr, nullptr));
    return point;
  }

  [[nodiscard]] Handle add(const Handle& a, const Handle& b) const {
    Handle sum = new_point();
    checked(EC_POINT_add(group_.get(), sum.get(), a.get(), b.get(), nullptr));
    return sum;
  }

  [[nodiscard]] Handle negate(const Handle& a) const {
    Handle negative = owned(EC_POINT_dup(a.get(), group_.get()), EC_POINT_free);
    checked(EC_POINT_invert(group_.get(), negative.get(), nullptr));
    return negative;
  }

  [[nodiscard]] auxiliary::Point to_affine(const Handle& point) const {
    if (EC_POINT_is_at_infinity(group_.get(), point.get()) != 0) return {};
    const auto x = owned(BN_new(), BN_free), y = owned(BN_new(), BN_free);
    checked(EC_POINT_get_affine_coordinates(group_.get(), point.get(), x.get(), y.get(), nullptr));
    return {to_element(x.get()), to_element(y.get())};
  }

 private:
  [[nodiscard]] Handle new_point() const {
    return owned(EC_POINT_new(group_.get()), EC_POINT_free);
  }

  static auxiliary::Element to_element(const BIGNUM* value) {
    static_assert(std::endian::native == std::endian::little);
    auxiliary::Element element{};
    checked(BN_bn2lebinpad(value, reinterpret_cast<u8*>(element.limbs), sizeof element) > 0);
    return element;
  }

  std::unique_ptr<EC_GROUP, void (*)(EC_GROUP*)> group_ =
      owned(EC_GROUP_new_by_curve_name(NID_secp256k1), EC_GROUP_free);
};

}  // namespace

CurveCase make_curve_case(u64 multiple, size_t count) {
  const Curve curve;
  const Curve::Handle p = curve.multiple_of_generator(multiple);
  CurveCase result{curve.to_affine(p), {}, {}, {}};
  const auto append = [&](const Curve::Handle& q) {
    result.points.push_back(curve.to_affine(q));
    result.sums.push_back(curve.to_affine(curve.add(p, q)));
    result.differences.push_back(curve.to_affine(curve.add(p, curve.negate(q))));
  };
  append(p);
  append(curve.negate(p));
  append(curve.multiple_of_generator(0));

  const Curve::Handle step = curve.multiple_of_generator(0x9E37'79B9'7F4A'7C15);
  for (auto q = curve.add(step, step); result.points.size() < count; q = curve.add(q, step))
    append(q);
  return result;
}

}  // namespace bydiv::bench
