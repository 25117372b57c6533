MODULE Shapes
  USE & ! The name follows.
    & Numbers

  INTERFACE
    MODULE INTEGER FUNCTION corners()
    END FUNCTION
  END INTERFACE
END MODULE
