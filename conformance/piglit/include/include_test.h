// piglit's build/include-directories.cl includes this, and Debian's package leaves it out.
#define BUILD_OPT 1
