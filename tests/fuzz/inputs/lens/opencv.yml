%YAML:1.0
---
image_width: 80
image_height: 60
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 52., 0., 41.299999999999997, 0., 49., 28.100000000000001, 0.,
       0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 4
   dt: d
   data: [ -0.040000000000000001, 0.02, -0.0050000000000000001, 0.001 ]
fisheye_model: 1
