C     FIXED FORM, IMPLICIT TYPES, LABELS, COMMON AND AN INCLUDED FILE.
      PROGRAM LEGACY
      INCLUDE 'grid.inc'
      DIMENSION LONGNAMEDSUMS(0:3)
      WEIGHT(K) = 1 + MOD(K, 3)
C     openmp: !$OMP PARALLEL DO
C     dvmh: !DVM$ PARALLEL (J, I)
      DO 10 J = 1, NY
      DO 10 I = 1, NX
        U(I, J) = MOD(I * I + 5 * J, 17) * WEIGHT(I)
   10 V(I, J) = 0
      DO 20 ITER = 1, 3
        CALL STEP(U, V, NX, NY, RESID)
   20 CONTINUE
      TOTALOFALLCELLS = 0
      SMALLESTOFALLCELLS = 1000
      GREATESTOFALLCELLS = -1000
      LONGNAMEDSUMS = 0
C     openmp: REDUCTION(MAX:GREATESTOFALLCELLS)
C     dvmh: MAX(GREATESTOFALLCELLS)
      DO 40 J = 1, NY
        DO 30 I = 1, NX
          IF (U(I, J) .LT. 1.D0) GO TO 30
          CELL = U(I, J)
          TOTALOFALLCELLS = TOTALOFALLCELLS
     &      + CELL * I
          SMALLESTOFALLCELLS = MIN(SMALLESTOFALLCELLS, CELL)
          GREATESTOFALLCELLS = MAX(GREATESTOFALLCELLS, CELL)
          LONGNAMEDSUMS(MOD(I, 4)) = LONGNAMEDSUMS(MOD(I, 4)) + J
   30   CONTINUE
   40 CONTINUE
C     openmp: PARALLEL DO
C     dvmh: PARALLEL (J)
      DO 45 J = 1, NY
        CALL SCALE(V(1, J), NX)
   45 CONTINUE
      DO 50 ITER = 1, 2
C     openmp: not it shares its last statement
C     dvmh: not it shares its last statement
      DO 50 J = 1, NY
      DO 50 I = 1, NX
   50 V(I, J) = SQRT(V(I, J)) + ITER
      WRITE (*, 900) RESID, TOTALOFALLCELLS, SMALLESTOFALLCELLS,
     &  GREATESTOFALLCELLS, (V(I, 7), I = 1, 3)
      WRITE (*, *) LONGNAMEDSUMS
  900 FORMAT (ES17.9)
      END

      SUBROUTINE STEP(A, B, M, N, RESID)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(M, *), B(M, *)
      RESID = 0
C     openmp: REDUCTION(+:RESID)
C     dvmh: REDUCTION(SUM(RESID))
      DO 10 J = 2, N - 1
        DO 10 K = 2, M - 1
          B(K, J) = (A(K - 1, J) + A(K + 1, J) + A(K, J - 1)) / 3
          RESID = RESID + (B(K, J) - A(K, J)) ** 2
   10 CONTINUE
      DO 30 IRB = 0, 1
C       openmp: PARALLEL DO
C       dvmh: PARALLEL (J), PRIVATE(K)
        DO 20 J = 2, N - 1
          DO 20 K = 2 + MOD(J + IRB, 2), M - 1, 2
            A(K, J) = B(K, J) + (A(K - 1, J) + A(K, J + 1)) / 4
   20   CONTINUE
   30 CONTINUE
      END

      SUBROUTINE SCALE(X, M)
      DOUBLE PRECISION X(M)
C     openmp: not a parallel loop calls its procedure
C     dvmh: not a parallel loop calls its procedure
      DO 10 I = 1, M
   10 X(I) = X(I) * 0.75D0
      END
