declare dllimport i32 @IsProcessorFeaturePresent(i32)

define internal i64 @llspec.processor_feature(i32 %feature) #0 {
  %answer = call i32 @IsProcessorFeaturePresent(i32 %feature)
  %present = icmp ne i32 %answer, 0
  %flag = zext i1 %present to i64
  ret i64 %flag
}
