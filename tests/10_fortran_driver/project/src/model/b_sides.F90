submodule(shapes) sides
#include "sides.fi"
end submodule
