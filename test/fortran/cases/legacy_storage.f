C     FORTRAN 77: COMMON, EQUIVALENCE, SAVE, DATA, SHARED LABELS, GO TO,
C     STATEMENT FUNCTIONS, ADJUSTABLE ARRAYS AND WORK ARRAYS.
      PROGRAM LEGACY
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (NX = 41, NY = 33)
      COMMON /GRID/ U(NX, NY), V(NX, NY), WORK(NX)
      COMMON /CTRL/ OMEGA, RESID, TMP, M, N
      DIMENSION FLAT(NX * NY), TABLE(NX, NY), LINE(200)
      EQUIVALENCE (FLAT, TABLE)
      BUMP(X, Y) = 1 + X * Y / (1 + X + Y)
      M = NX
      N = NY
      OMEGA = 1.2D0
      DO 10 J = 1, N ! expect: parallel private(i)
        DO 10 I = 1, M ! expect: parallel
          U(I, J) = BUMP(DBLE(I), DBLE(MOD(I * J, 7)))
   10 V(I, J) = 0
      WRITE (*, *) I, J
      DO 20 ITER = 1, 3 ! expect: sequential blocker(io)
        CALL SMOOTH
        CALL RELAX
        CALL COLS(U, V, NX, M, N)
        WRITE (*, 900) RESID, TMP
   20 CONTINUE
      CALL SOR(U, NX, NY)
      V(9, 9) = DSQRT(-OMEGA)
      CALL SOR(V, NX, NY)
      V = U
      DO 30 K = 1, NX * NY ! expect: parallel
        FLAT(K) = MOD(K * K, 31)
   30 CONTINUE
      DO 40 K = 2, NX ! expect: sequential blocker(dependence)
        TABLE(K, 1) = TABLE(K, 1) + 0.5D0 * FLAT(K - 1)
   40 CONTINUE
      DO 50 K = 200, 1, -3 ! expect: parallel
        LINE(K) = K * K
   50 CONTINUE
      WRITE (*, *) K, LINE(2), LINE(200)
      DO 60 K = 5, 4
        LINE(K) = 0
   60 CONTINUE
      WRITE (*, *) K, IFIND(TABLE, NX * NY, 25D0)
      CALL DAXPY(NY, 0.5D0, U(3, 1), NX, TABLE(2, 1), NX)
      CALL DAXPY(NX, 0.25D0, V(1, 4), 1, TABLE(1, 3), 1)
      WRITE (*, 900) WSUM(U, NX, NY), WSUM(V, NX, NY)
      WRITE (*, 900) WSUM(TABLE, NX, NY), (U(I, 5), I = 1, 2)
  900 FORMAT (3ES18.9)
      END

      SUBROUTINE SMOOTH
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (NX = 41, NY = 33)
      COMMON /GRID/ U(NX, NY), V(NX, NY), WORK(NX)
      COMMON /CTRL/ OMEGA, RESID, TMP, M, N
      RESID = 0
      DO 20 J = 2, N - 1 ! expect: parallel reduction(max:resid)
        DO 10 I = 2, M - 1 ! hot
          TMP = U(I - 1, J) + U(I + 1, J) + U(I, J - 1) + U(I, J + 1)
          IF (TMP .LT. 5) GO TO 10
          V(I, J) = 0.25D0 * OMEGA * TMP
          RESID = DMAX1(RESID, DABS(V(I, J) - U(I, J)))
   10   CONTINUE
   20 CONTINUE
      DO 50 J = 1, N ! expect: parallel private(work)
        DO 30 I = 1, M ! hot
          WORK(I) = V(I, J) ** 2
   30   CONTINUE
        DO 40 I = 2, M
          V(I, J) = DSQRT(WORK(I) + WORK(I - 1))
   40   CONTINUE
   50 CONTINUE
      END

      SUBROUTINE RELAX
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (NX = 41, NY = 33)
      COMMON /GRID/ U(NX, NY), V(NX, NY), WORK(NX)
      SAVE SHARE
      DATA SHARE /0.3D0/
      SHARE = SHARE * 0.9D0
      DO 10 J = 2, NY - 1 ! expect: pipeline
        DO 10 I = 2, NX - 1 ! hot
          U(I, J) = SHARE * (U(I - 1, J) + U(I, J - 1) + U(I + 1, J))
     &            + 0.1D0 * V(I, J)
   10 CONTINUE
      END

      SUBROUTINE SOR(A, M, N)
      DOUBLE PRECISION A(M, N), EPS, OLD
      EPS = 0
      DO 10 J = 2, N - 1 ! expect: pipeline reduction(max:eps)
        DO 10 I = 2, M - 1 ! hot
          OLD = A(I, J)
          A(I, J) = 0.3D0 * (A(I - 1, J) + A(I, J - 1) + A(I, J + 1))
   10 EPS = MAX(EPS, ABS(OLD - A(I, J)))
      WRITE (*, '(ES18.9)') EPS
      END

      SUBROUTINE COLS(A, B, LD, M, N)
      DOUBLE PRECISION A(LD, *), B(LD, *), DDOT, S
      DO 10 J = 1, N ! expect: parallel private(s)
        S = DDOT(M, A(1, J), B(1, J))
        CALL SCAL(M, 1 + 1 / (J + S), B(1, J), J)
   10 CONTINUE
      END

      SUBROUTINE SCAL(N, F, X, J)
      DOUBLE PRECISION F, X(N)
      DO 10 I = 1, N ! expect: parallel
   10 X(I) = F * X(I) + 1D-3 * J
      END

      DOUBLE PRECISION FUNCTION DDOT(N, X, Y)
      DOUBLE PRECISION X(1), Y(1)
      DDOT = 0
      DO 10 I = 1, N ! expect: parallel reduction(sum:ddot)
   10 DDOT = DDOT + X(I) * Y(I)
      END

      SUBROUTINE DAXPY(N, A, X, INCX, Y, INCY)
      DOUBLE PRECISION A, X(*), Y(*)
      IX = 1
      IY = 1
      DO 10 I = 1, N ! hot
        Y(IY) = Y(IY) + A * X(IX)
        IX = IX + INCX
        IY = IY + INCY
   10 CONTINUE
      END

      FUNCTION IFIND(A, N, X)
      DOUBLE PRECISION A(N), X
      DO 10 I = 1, N ! expect: sequential blocker(multiple-exits)
        IF (A(I) .EQ. X) GO TO 20
   10 CONTINUE
   20 IFIND = I
      END

      DOUBLE PRECISION FUNCTION WSUM(A, M, N)
      DOUBLE PRECISION A(M, N)
      WSUM = 0
      DO 10 J = 1, N ! expect: parallel reduction(sum:wsum)
        DO 10 I = 1, M ! hot
          IF (A(I, J)) 10, 10, 5
    5     WSUM = WSUM + A(I, J) * (1 + MOD(7 * I + 11 * J, 19))
   10 CONTINUE
      END
