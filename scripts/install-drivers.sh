#!/usr/bin/env bash
# Installs software drivers on Debian or Ubuntu: PoCL for `native`, and Vulkan adapters for `webgpu`.
set -euo pipefail

lavapipe=${STRICTCL_LAVAPIPE_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/strictcl/lavapipe}

if ! command -v apt-get >/dev/null; then
  echo 'This script needs apt-get. On other systems, see docs/back-ends.md.' >&2
  exit 1
fi
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

as_root apt-get update -qq
packages=(pocl-opencl-icd ocl-icd-libopencl1 libvulkan1)
# For `strictcl run`, its tests in C, and the applications that CI tries it with.
packages+=(gcc libc6-dev opencl-c-headers clinfo python3-pyopencl python3-mako)
# Debian's Chromium brings SwiftShader, and runs the example page. Ubuntu has no such package, but its lavapipe is new enough for Dawn.
if apt-cache show chromium-common >/dev/null 2>&1; then
  packages+=(chromium-common chromium-headless-shell)
else
  packages+=(mesa-vulkan-drivers)
fi
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"

# Dawn rejects Debian 12's lavapipe, so the second adapter comes from conda-forge.
if [ -d "$lavapipe/share/vulkan/icd.d" ]; then
  echo "lavapipe is in $lavapipe"
elif command -v micromamba >/dev/null; then
  micromamba create -y -q -p "$lavapipe" -c conda-forge mesa-lavapipe
else
  echo 'micromamba was not found, so conda-forge’s lavapipe was left out. One adapter is enough to run.'
fi
