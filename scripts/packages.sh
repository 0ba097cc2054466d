# shellcheck shell=bash
# The Debian packages that bydiv needs, and a function that installs the missing ones.
# shellcheck disable=SC2034  # the scripts that source this file read the lists

build_packages=(
  g++ cmake ninja-build pkg-config
  libabsl-dev libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libspdlog-dev libfmt-dev libsqlite3-dev libsqlitecpp-dev libcli11-dev libgmp-dev
  libprimesieve-dev nlohmann-json3-dev zlib1g-dev libboost1.81-dev libssl-dev
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libcpp-httplib-dev
  sqlite3 chromium chromium-driver python3-grpcio python3-protobuf
)
deb_packages=(
  dpkg-dev file
)
sanitizer_packages=(
  clang libclang-rt-dev
)
lint_packages=(
  git jq clang-format clang-tidy shellcheck mypy
)

# Everything goes to stderr: the caller's stdout carries data.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no dpkg. Make sure it has the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  local installed
  installed=$(dpkg-query -W -f='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing Debian packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root. Ask an administrator to run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}
