# shellcheck shell=bash
# What the scripts share. Source it; it moves to the top of the checkout. BUILD_DIR chooses the build tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
build_dir=${BUILD_DIR:-build}
jobs=$(nproc)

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
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# What accc needs to be built and run. PoCL is an OpenCL device for any machine.
install_build_packages() {
    install_packages gcc libc6-dev make cmake pkgconf libclang-19-dev libisl-dev libjansson-dev uthash-dev \
        libhwloc-dev ocl-icd-opencl-dev pocl-opencl-icd
}

# accc works with whichever MPI a program is linked with; its tests and linters use Open MPI.
install_mpi_packages() {
    install_packages libopenmpi-dev openmpi-bin
}

# The arguments go to CMake's configure step.
build_accc() {
    cmake -S . -B "$build_dir" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF "$@"
    cmake --build "$build_dir" --parallel "$jobs"
}
