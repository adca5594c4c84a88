// Package old is a version that is no longer served.
//
// +groupName=markers.example.com
// +versionName=v1beta1
// +kubebuilder:validation:Optional
package old

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A widget.
// +kubebuilder:unservedversion
// +kubebuilder:deprecatedversion:warning="use v1"
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// +required
	Spec WidgetSpec `json:"spec"`
}

// A widget.
type WidgetSpec struct {
	Name string `json:"name"`
}
