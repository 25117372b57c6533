MODULE Shapes
  USE & ! The name follows.
  ! Even after a comment.
    & Numbers

  INTERFACE
    MODULE INTEGER FUNCTION corners()
    END FUNCTION
  END INTERFACE
END MODULE
