C     Fixed form, as in older code.
      MODULE NUMBERS
      INCLUDE 'Two.inc'
      END MODULE
