C     JACOBI ITERATION ON ARRAYS IN COMMON, WITH THE LARGEST CHANGE.
      PROGRAM JACOBI
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (N = 1000, NSTEPS = 1000)
      COMMON /GRID/ A(N, N), B(N, N)
      DO 10 J = 1, N
        DO 10 I = 1, N
   10 B(I, J) = MOD((I - 1) * J, 23)
      DO 40 ISTEP = 1, NSTEPS
        CHANGE = 0
        DO 20 J = 2, N - 1
          DO 20 I = 2, N - 1
            CHANGE = MAX(CHANGE, ABS(B(I, J) - A(I, J)))
   20   A(I, J) = B(I, J)
        DO 30 J = 2, N - 1
          DO 30 I = 2, N - 1
   30   B(I, J) = 0.25D0 * (A(I - 1, J) + A(I + 1, J)
     &                    + A(I, J - 1) + A(I, J + 1))
   40 CONTINUE
      PRINT '(2ES17.9)', CHANGE, B(N / 3 + 1, N / 2 + 1)
      END
