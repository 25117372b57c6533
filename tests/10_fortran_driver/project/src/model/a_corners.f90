submodule (shapes : sides) corners_body
contains
  module procedure corners
    corners = side_count
  end procedure
end submodule
