# shellcheck shell=bash
# What the scripts share. Source it; it moves to the top of the checkout. BUILD_DIR chooses the build tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build_dir=${BUILD_DIR:-build}
jobs=$(nproc)
apt_options=()

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so these packages' equivalents must be installed already: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${apt_options[@]}" "${missing[@]}" >/dev/null
}

# shellcheck disable=SC2034 # the scripts use them
{
    # What accc needs to be built and run. PoCL is an OpenCL device for any machine.
    build_packages=(gcc libc6-dev make cmake pkgconf libclang-19-dev libisl-dev libjansson-dev uthash-dev libhwloc-dev
        ocl-icd-opencl-dev pocl-opencl-icd)
    # The optional libraries of examples/rtm. accc works with whichever MPI a program is linked with.
    example_packages=(libopenmpi-dev openmpi-bin libzfp-dev libsegyio-dev libpng-dev)
    test_packages=(llvm-19-tools python3 python3-psutil libcmocka-dev clang-19 libclang-rt-19-dev oclgrind autoconf gdb
        g++)
    lint_packages=(git clang-format-19 clang-tidy-19 libomp-19-dev shellcheck flake8 mypy)
}

# The arguments go to CMake's configure step.
build_accc() {
    cmake -S . -B "$build_dir" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF "$@"
    cmake --build "$build_dir" --parallel "$jobs"
}
