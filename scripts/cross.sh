# Building for ARM, and Debian's packages for it. For the other scripts; not a command.
# shellcheck shell=bash
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# By Debian's name. It sets these variables for the functions below.
choose_architecture() {
  architecture=${1-}
  case $architecture in
    arm64) processor=aarch64 triplet=aarch64-linux-gnu ;;
    armhf) processor=arm triplet=arm-linux-gnueabihf ;;
    *) die "name an architecture first: arm64, or armhf for 32-bit ARM" ;;
  esac
  export qemu=qemu-$processor
}

# unpack_packages FOLDER [--with-dependencies] PACKAGE...: unless FOLDER is there already. Nothing is installed, so the
# system gains no second architecture.
unpack_packages() {
  local target=$1 state=$1.apt package link fetch=(download)
  shift
  [[ ! -d $target ]] || return 0
  if [[ $1 == --with-dependencies ]]; then
    fetch=(install -y --download-only --no-install-recommends -o Debug::NoLocking=1 -o "Dir::Cache::Archives=$state")
    shift
  fi
  is_debian || die "this needs Debian's apt-get, for the $architecture packages"
  rm -rf "$state"
  download_packages "$state" -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
    "${fetch[@]}" "$@" || die "could not download the $architecture packages"
  for package in "$state"/*.deb; do dpkg-deb --extract "$package" "$state/unpacked"; done
  # An absolute link would lead into the system.
  while IFS= read -r link; do
    ln -sfnr "$state/unpacked$(readlink "$link")" "$link"
  done < <(find "$state/unpacked" -type l -lname '/*')
  mv "$state/unpacked" "$target"
  rm -rf "$state"
}

# cross_configure FOLDER LIBRARIES [CMAKE_ARGUMENT...]: LIBRARIES is a folder from unpack_packages.
cross_configure() {
  local headers="-isystem '$2/usr/include' -isystem '$2/usr/include/$triplet'"
  install_packages "g++-$triplet" cmake ninja-build
  cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR="$processor" -DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_CXX_COMPILER="$triplet-g++" \
    -DCMAKE_FIND_ROOT_PATH="$2" -DCMAKE_CXX_FLAGS="-Wno-psabi $headers" "${@:3}" >&2
}
